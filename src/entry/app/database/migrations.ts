/**
 * Version N of the schema is the first N of these. A released one is never edited: add another.
 * (`lateral` alone is a reserved word in SQL.)
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE lateral_app.installations (
    id bigint PRIMARY KEY,
    paused_until timestamptz,
    next_write_at timestamptz
  );
  CREATE INDEX ON lateral_app.installations (paused_until) WHERE paused_until IS NOT NULL;

  CREATE TABLE lateral_app.repositories (
    id bigint PRIMARY KEY,
    installation_id bigint NOT NULL REFERENCES lateral_app.installations ON DELETE CASCADE,
    owner text NOT NULL,
    name text NOT NULL,
    swept_at timestamptz
  );
  CREATE INDEX ON lateral_app.repositories (installation_id);

  CREATE TABLE lateral_app.pulls (
    repository_id bigint REFERENCES lateral_app.repositories ON DELETE CASCADE,
    number integer,
    head text,
    looked_at timestamptz NOT NULL,
    wake_at timestamptz,
    PRIMARY KEY (repository_id, number)
  );
  CREATE INDEX ON lateral_app.pulls (wake_at) WHERE wake_at IS NOT NULL;

  -- The reading is JSON in a text column, as jsonb refuses the NUL character that a log may hold.
  CREATE TABLE lateral_app.readings (
    repository_id bigint REFERENCES lateral_app.repositories ON DELETE CASCADE,
    key text,
    reading text NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, key)
  );
  CREATE INDEX ON lateral_app.readings (stored_at);

  CREATE TABLE lateral_app.flakes (
    repository_id bigint REFERENCES lateral_app.repositories ON DELETE CASCADE,
    failure_hash text,
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, failure_hash)
  );

  -- A repository's spend outlasts its removal, so that adding it again renews no budget.
  CREATE TABLE lateral_app.spend (
    installation_id bigint REFERENCES lateral_app.installations ON DELETE CASCADE,
    day date,
    repository_id bigint,
    tokens bigint NOT NULL,
    PRIMARY KEY (installation_id, day, repository_id)
  );

  CREATE FUNCTION lateral_app.reserve_tokens(
    installation bigint, repository bigint, today date, fewest bigint, most bigint,
    installation_budget bigint, repository_budget bigint,
    OUT granted bigint, OUT tightest text
  ) LANGUAGE plpgsql AS $reserve$
  DECLARE
    installation_left bigint;
    repository_left bigint;
  BEGIN
    PERFORM FROM lateral_app.installations WHERE id = installation FOR NO KEY UPDATE;
    SELECT installation_budget - coalesce(sum(tokens), 0),
           repository_budget - coalesce(sum(tokens) FILTER (WHERE repository_id = repository), 0)
      INTO installation_left, repository_left
      FROM lateral_app.spend WHERE installation_id = installation AND day = today;
    tightest := CASE WHEN repository_left <= installation_left THEN 'repository' ELSE 'installation' END;
    granted := least(most, installation_left, repository_left);
    IF granted < fewest THEN
      granted := 0;
      RETURN;
    END IF;
    INSERT INTO lateral_app.spend AS spent VALUES (installation, today, repository, granted)
      ON CONFLICT (installation_id, day, repository_id) DO UPDATE SET tokens = spent.tokens + granted;
  END
  $reserve$;

  CREATE TABLE lateral_app.chores (
    name text PRIMARY KEY,
    claimed_at timestamptz NOT NULL
  );
  `,
];

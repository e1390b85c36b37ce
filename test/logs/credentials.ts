const body = "Zq9xK2mWv7Tb4RnLp8Yc3HsJd6Fg5NeAu1Bo0XiQ";
const password = "hunter" + "2xKw9Lq";
const jwt = ["eyJ" + "hbGciOiJIUzI1NiJ9", `eyJ${body}`, body].join(".");

/** Made-up credentials. `§` marks where the secret stands in the text. */
export interface Planted {
  template: string;
  secret: string;
}

const PREFIXES = `ghp_ gho_ github_pat_ sk- sk-proj- sk-ant-api03- AIza npm_ sk_live_ glpat- hf_ gsk_ lin_api_ ntn_ figd_
  glc_ glsa_ ops_eyJ tskey-auth- vcp_ dckr_pat_ hvs. pypi-AgE sntrys_ LS0tLS1CRUdJTi`;

export const TOKENS: string[] = [
  ...PREFIXES.split(/\s+/).map((prefix) => prefix + body),
  `xoxb-${"1234567890"}-${"1234567890123"}-${body}`,
  `ghs_12345_${jwt}`,
  `AKIA${"ZQ7XK2MWV7TB4RNL"}`,
  `SG.${body.slice(0, 22)}.${body}`,
  `shpat_${"9f3a7c1e".repeat(4)}`,
  jwt,
];

const within = (secret: string, templates: string[]): Planted[] =>
  templates.map((template) => ({ template, secret }));

export const PLANTED: Planted[] = [
  ...TOKENS.map((secret) => ({ template: "using § now", secret })),
  ...within(password, [
    "Authorization: Bearer §",
    'headers: { "authorization": "Basic §" }',
    "map[Authorization:[Bearer §]]",
    "postgres://app:§@db/shop",
    "mysql://root:§@127.0.0.1:3306/shop",
    "mongodb+srv://app:§@cluster.example/shop",
    "redis://:§@localhost:6379",
    "jdbc:postgresql://db/shop?user=app&password=§&ssl=true",
    "Server=db;Password=§;Pooling=true",
    "Server=db;Uid=app;Pwd=§;Pooling=true",
    "curl -u me:§ https://example.com",
    "curl -sSu 'me:§' https://example.com",
    "curl --user=me:§ https://example.com",
    "mysql -uroot -p§ shop",
    "docker login -u me -p § packages.example",
    "sshpass -p '§' ssh host",
    "redis-cli -h cache -a § ping",
    "keytool -list -storepass § -v",
    "login --password § --quiet",
    "login --password=§ --quiet",
    "mvn deploy -Ddb.password=§",
    "machine packages.example login me password §",
    "<server><password>§</password></server>",
    "DB_PASSWORD=§",
    "DB_PASSWORD_PROD=§",
    "export DB_PASSWORD='§' && run",
    "+  POSTGRES_PASSWORD: §",
    'const password = "§";',
    'password: str = "§"',
    '{"client_secret":"§","id":1}',
    '{\\"password\\":\\"§\\"}',
    '{"name":"DB_PASSWORD","value":"§"}',
    "https://example.com/?token=§&page=2",
    "//packages.example/:_authToken=§",
    "//packages.example/:_password=§",
    "npm config set //packages.example/:_authToken §",
  ]),
  ...within(body, [
    "aws_secret_access_key = §",
    "sent Bearer §",
    "Authorization: §",
    'apiKey: "§"',
    "X-Api-Key: §",
    "token: §",
    "STRIPE_KEY=§",
    "GH_PAT=§",
    "Cookie: session=§",
    "git clone https://§@example.com/a/b",
    '{"auths":{"packages.example":{"auth":"§"}}}',
    "    client-key-data: §",
    "AccountName=shop;AccountKey=§;EndpointSuffix=example",
  ]),
  ...within(`T024BE7LD/B07QX9ZK2/${body.slice(0, 24)}`, [`https://hooks.${"slack"}.com/services/§`]),
  ...within(`/${body.slice(0, 20)}/${body.slice(20)}`, [
    "AWS_SECRET_ACCESS_KEY=§",
    "s3://app:§@store.example/a",
  ]),
  ...["@", "!", "*", "Up(", "a["].flatMap((start) =>
    within(start + password, ["DB_PASSWORD=§", "  password: §", "login --password § -q"]),
  ),
  ...within("sword" + "fishpie", ["  password: §", "login --password § -q", "host=db password=§ user=app"]),
  ...within("tulip anvil " + "comet ladder", ['{"password": "§"}', "login --password '§' -q"]),
];

export function plant({ template, secret }: Planted, shown = secret): string {
  return template.replace("§", () => shown);
}

/** The pieces of a secret that a text gives away. The start, which may be only a vendor's prefix, is let pass. */
export function leakedPieces(secret: string, text: string): string[] {
  const LENGTH = 10;
  const start = Math.max(0, secret.indexOf(body.slice(0, LENGTH)));
  const pieces = Array.from({ length: secret.length - start - LENGTH + 1 }, (_, at) =>
    secret.slice(start + at, start + at + LENGTH),
  );
  return pieces.filter((piece) => text.includes(piece));
}

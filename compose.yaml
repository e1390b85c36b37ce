# The App with PostgreSQL. This file has not been built or started, only checked with `docker compose config`.
#
# Put APP_ID, WEBHOOK_SECRET, POSTGRES_PASSWORD and the model's variables in .env, and the GitHub App's key in
# private-key.pem, readable by user 1000. Then run `docker compose up --detach --build`.
services:
  app:
    build: .
    env_file: .env
    environment:
      # These outrank .env, which may have been written for `npm start`.
      HOST: 0.0.0.0
      PORT: "3000"
      PRIVATE_KEY: ""
      PRIVATE_KEY_PATH: /run/secrets/private-key
      DATABASE_URL: postgres://lateral@database/lateral
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    secrets: [private-key]
    # For a proxy on this machine that adds TLS.
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    # LATERAL_SHUTDOWN_SECONDS for running jobs, 15 s to close, and a margin.
    stop_grace_period: 45s

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: lateral
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lateral]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

secrets:
  private-key:
    file: private-key.pem

volumes:
  database:

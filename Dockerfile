# The App. This file has not been built: its steps were run by hand, without Docker.
# The container needs APP_ID, WEBHOOK_SECRET and the private key (see docs/app.md), and 45 seconds to stop.
FROM node:24-slim AS packages
WORKDIR /source
COPY package.json ./
COPY scripts/app-manifest.ts scripts/
COPY dist/app.js dist/pglite-thread.js dist/
WORKDIR /app
COPY package-lock.json ./
RUN node /source/scripts/app-manifest.ts > package.json && npm ci --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 LATERAL_DATA_DIR=/data
WORKDIR /app
COPY --from=packages /app/package.json ./
COPY --from=packages /app/node_modules node_modules/
COPY dist/app.js dist/pglite-thread.js dist/
COPY LICENSE ./
RUN install -d -o node -g node -m 700 /data
# The image's user `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s --timeout=10s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# With no shell or npm in between, the App itself gets SIGTERM and can hand back its jobs.
ENTRYPOINT ["node", "dist/app.js"]

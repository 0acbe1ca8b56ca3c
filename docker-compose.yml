# Flowledger on KurrentDB and Redis, on one machine. See docs/operations.md.
#
#     echo "FLOWLEDGER_ADMIN_TOKEN=$(openssl rand -hex 32)" > .env
#     echo "FLOWLEDGER_SECRET_KEY=$(openssl rand -hex 32)" >> .env
#     docker compose up --build --wait
#
# Mail goes to a catcher, whose inbox is at http://127.0.0.1:8025, until .env sets FLOWLEDGER_SMTP.
# The stores have no passwords, so they publish no ports and sit on an internal network.
name: flowledger

services:
  flowledger:
    build: .
    environment:
      FLOWLEDGER_ADMIN_TOKEN: ${FLOWLEDGER_ADMIN_TOKEN:?set it to a long random text, for example in .env}
      FLOWLEDGER_LOG: esdb://kurrentdb:2113?tls=false
      FLOWLEDGER_VIEWS: redis://redis:6379
      FLOWLEDGER_FILES: /data/files
      FLOWLEDGER_SMTP: ${FLOWLEDGER_SMTP:-smtp://127.0.0.1:1025}
      FLOWLEDGER_MAIL_FROM: ${FLOWLEDGER_MAIL_FROM:-Flowledger <flowledger@example.com>}
      FLOWLEDGER_PUBLIC_URL: ${FLOWLEDGER_PUBLIC_URL:-http://127.0.0.1:8080}
    # Any other setting, such as the secret key, single sign-on or trusted proxies.
    env_file: [{path: .env, required: false}]
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8025:8025
    networks: [default, stores]
    volumes:
      - flowledger:/data
    depends_on:
      kurrentdb:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, flowledger, ready]
      interval: 5s
      timeout: 6s
      start_period: 60s
    stop_grace_period: 30s
    restart: unless-stopped

  # It shares the server's network, since mail without TLS goes only to a loopback address.
  mail:
    image: axllent/mailpit:v1.27
    network_mode: service:flowledger
    restart: unless-stopped

  kurrentdb:
    image: kurrentplatform/kurrentdb:26.0.3
    # On Arm that needs emulation; or add docker-compose.postgres.yml.
    platform: linux/amd64
    environment:
      KURRENTDB_INSECURE: "true"
      KURRENTDB_RUN_PROJECTIONS: None
      KURRENTDB_TELEMETRY_OPTOUT: "true"
    networks: [stores]
    volumes:
      - kurrentdb:/var/lib/kurrentdb
    healthcheck:
      test: [CMD, curl, --fail, --silent, http://localhost:2113/health/live]
      interval: 5s
      timeout: 5s
      start_period: 60s
    restart: unless-stopped

  redis:
    image: redis:7.2-alpine
    command: [redis-server, --maxmemory-policy, noeviction]
    networks: [stores]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 5s
      start_period: 30s
    restart: unless-stopped

networks:
  stores:
    internal: true

volumes:
  flowledger:
  kurrentdb:
  redis:

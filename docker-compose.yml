# Flowledger on KurrentDB and Redis, on one machine. See docs/operations.md.
#
#     echo "FLOWLEDGER_ADMIN_TOKEN=$(openssl rand -hex 32)" > .env
#     docker compose up --build --wait
#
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
      # Optional, from .env: what webhooks and connections need, and mail.
      FLOWLEDGER_SECRET_KEY:
      FLOWLEDGER_OUTBOUND:
      FLOWLEDGER_SMTP:
      FLOWLEDGER_MAIL_FROM:
      FLOWLEDGER_PUBLIC_URL:
    ports:
      - 127.0.0.1:8080:8080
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

  kurrentdb:
    image: kurrentplatform/kurrentdb:26.0.3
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

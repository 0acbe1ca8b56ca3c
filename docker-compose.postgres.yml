# PostgreSQL in place of KurrentDB, so that every image runs on Arm too. See docs/operations.md.
#
#     docker compose -f docker-compose.yml -f docker-compose.postgres.yml up --build --wait
services:
  flowledger:
    environment:
      FLOWLEDGER_LOG: postgres://postgres@postgres/postgres?sslmode=disable
    depends_on: !override
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  kurrentdb: !reset null

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_HOST_AUTH_METHOD: trust
    networks: [stores]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      timeout: 5s
      start_period: 30s
    restart: unless-stopped

volumes:
  postgres:

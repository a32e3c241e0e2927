# Put POSTGRES_PASSWORD, VERBATIM_SECRET_KEY and any other settings in a file named .env beside this one.
x-verbatim: &verbatim
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgres://verbatim:${POSTGRES_PASSWORD:?set it in .env}@postgres/verbatim
    CELERY_BROKER_URL: redis://broker/0
    VERBATIM_SECRET_KEY: ${VERBATIM_SECRET_KEY:?set it in .env}
  # For a model server that runs on the host.
  extra_hosts:
    - host.docker.internal:host-gateway
  volumes:
    - files:/data/files
  depends_on:
    postgres: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *verbatim
    command: serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
  workers:
    <<: *verbatim
    command: serve --only workers
  postgres:
    # The same major version as the image's pg_dump.
    image: postgres:15
    restart: unless-stopped
    # Statements and error details hold resume text.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c wal_recycle=off
    environment:
      POSTGRES_USER: verbatim
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username verbatim
      interval: 5s
  broker:
    image: valkey/valkey:8
    restart: unless-stopped
    command: valkey-server --save ""

volumes:
  files:
  postgres:

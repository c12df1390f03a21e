# Sourced by .ci/run. Starts a throwaway PostgreSQL on loopback, exports its URL as KEYQUORUM_TEST_POSTGRES,
# and stops it when the shell exits. An EXIT trap that was set earlier still runs; one set later replaces this one.

postgres_programs() {
    find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1
}

# PostgreSQL refuses to run as root.
as_postgres() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

stop_postgres() {
    as_postgres "$postgres_bin/pg_ctl" --pgdata "$postgres_home/data" --mode immediate --silent stop || true
    rm -rf "$postgres_home"
}

if [ -z "$(postgres_programs || true)" ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
fi
postgres_bin=$(postgres_programs)
postgres_home=$(mktemp -d /tmp/keyquorum-postgres.XXXXXX)
postgres_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
postgres_password=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
echo "$postgres_password" >"$postgres_home/password"
if [ "$(id -u)" = 0 ]; then chown -R postgres "$postgres_home"; fi

# A subshell lists its parent's trap, which is not its own to run.
postgres_earlier_trap=()
if [ "$BASH_SUBSHELL" = 0 ]; then eval "postgres_earlier_trap=($(trap -p EXIT))"; fi
trap "${postgres_earlier_trap[2]:-:}
stop_postgres" EXIT

as_postgres "$postgres_bin/initdb" --pgdata "$postgres_home/data" --username keyquorum --auth scram-sha-256 \
    --pwfile "$postgres_home/password" --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null
as_postgres "$postgres_bin/pg_ctl" --pgdata "$postgres_home/data" --log "$postgres_home/log" --wait --silent \
    --options "-h 127.0.0.1 -p $postgres_port -k $postgres_home -c fsync=off" start
export KEYQUORUM_TEST_POSTGRES="postgresql://keyquorum:$postgres_password@127.0.0.1:$postgres_port/postgres"

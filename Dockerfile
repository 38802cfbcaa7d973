ARG BASE=python:3.13-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/keeper \
    && /opt/keeper/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && /opt/keeper/bin/pip uninstall --yes pip

FROM ${BASE}
RUN useradd --uid 10001 keeper && install -d -o keeper /data
COPY --from=build /opt/keeper /opt/keeper
ENV PATH=/opt/keeper/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MPLCONFIGDIR=/tmp/matplotlib \
    DATABASE_URL=sqlite:////data/keeper.db
USER 10001
WORKDIR /data
VOLUME /data
# Swarm and the like replace an unhealthy container, which would stop play and mend no backup.
HEALTHCHECK --interval=30s --start-period=120s CMD ["keeper", "health", "--no-backups"]
ENTRYPOINT ["keeper"]
CMD ["run"]

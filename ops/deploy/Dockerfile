# From the root of the checkout: docker build -f ops/deploy/Dockerfile -t counterfoil .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
ARG EXTRAS=postgres,mysql,otel,analysis
COPY . /source
RUN python -m venv /opt/counterfoil \
 && /opt/counterfoil/bin/pip install --no-cache-dir --constraint /source/ops/constraints.txt "/source[${EXTRAS}]"

FROM ${BASE}
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/counterfoil /opt/counterfoil
ENV PATH=/opt/counterfoil/bin:$PATH COUNTERFOIL_HOME=/var/lib/counterfoil
RUN useradd --uid 10001 --no-create-home --home-dir "$COUNTERFOIL_HOME" counterfoil \
 && install -d -o counterfoil -g counterfoil -m 0700 "$COUNTERFOIL_HOME"
USER 10001
VOLUME /var/lib/counterfoil
EXPOSE 8400
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8400); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["counterfoil"]
CMD ["serve", "--host", "0.0.0.0"]

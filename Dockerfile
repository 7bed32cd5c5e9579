FROM python:3.12-slim

WORKDIR /source
COPY constraints.txt .
RUN pip install --no-cache-dir --constraint constraints.txt uv
COPY . .
RUN uv pip install --system --no-cache --compile-bytecode --torch-backend=cpu --constraint constraints.txt . \
    && useradd --create-home synaptome \
    && install --directory --owner=synaptome --mode=700 /data /cache

USER synaptome
WORKDIR /home/synaptome
ENV SYNAPTOME_DATA=/data SYNAPTOME_FETCH_CACHE=/cache SYNAPTOME_HOST=0.0.0.0
VOLUME /data /cache
EXPOSE 8740
# The first start fetches the models and the explorer's libraries.
HEALTHCHECK --interval=10s --start-period=10m CMD \
    ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8740/readyz')"]
ENTRYPOINT ["synaptome"]
CMD ["serve"]

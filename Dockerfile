FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheels /source

FROM python:3.11-slim-bookworm
# The client programs are for backups, Tesseract for Cyrillic scans, and LibreOffice for old Word files.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client tesseract-ocr tesseract-ocr-rus libreoffice-writer fonts-liberation \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps -r /tmp/requirements.txt
COPY --from=build /wheels /tmp/wheels
RUN pip install --no-cache-dir --no-deps /tmp/wheels/*.whl \
    && useradd --create-home verbatim \
    && install -d -o verbatim -m 700 /data /data/files

USER verbatim
ENV VERBATIM_DATA_DIR=/data
RUN verbatim fetch_encoder || echo "Verbatim starts without it."
EXPOSE 8000
ENTRYPOINT ["verbatim"]
CMD ["serve", "--host", "0.0.0.0"]

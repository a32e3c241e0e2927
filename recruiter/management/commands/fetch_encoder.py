from typing import Any

import httpx2
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from extraction.questions.encoder import NAME, WITHOUT, EncoderMissing, encoder_folder, fetch_encoder


class Command(BaseCommand):
    help = "Download the encoder that questions use, unless it is here already. Needs no database."
    requires_system_checks: list[str] = []

    def handle(self, *args: str, **options: Any) -> None:
        try:
            encoder_folder(settings.ENCODER_DIR)
        except EncoderMissing as missing:
            if settings.ENCODER_DIR:
                raise CommandError(missing) from None
            self.stdout.write(f"Fetching {NAME} from Hugging Face (480 MB).")
            try:
                fetch_encoder()
            except (OSError, httpx2.HTTPError) as error:
                raise CommandError(
                    f"The encoder cannot be fetched ({type(error).__name__}). {WITHOUT}"
                ) from None

<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Steps;

/** A link, or with `$fields` a form. */
final readonly class Button
{
    /** @param ?array<string, string> $fields */
    public function __construct(
        public string $label,
        public string $address,
        public ?array $fields = null,
        public ?string $question = null,
    ) {}
}

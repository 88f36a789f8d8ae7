<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Reported implements \JsonSerializable
{
    public function __construct(
        public string $exception,
        public ?string $message,
        public ?string $place,
        /** @var list<string> */
        public array $frames,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            exception: $json['exception'],
            message: $json['message'] ?? null,
            place: $json['place'] ?? null,
            frames: $json['frames'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'exception' => $this->exception,
            'message' => $this->message,
            'place' => $this->place,
            'frames' => $this->frames,
        ];
    }
}

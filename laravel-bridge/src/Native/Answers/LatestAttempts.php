<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class LatestAttempts implements \JsonSerializable
{
    public function __construct(
        /** In seconds since 1970. */
        public int $since,
        public int $attempts,
        public int $wentWrong,
        /** Most of those had a cause that had not been seen before. Looked up only for a class that fails more. */
        public bool $isNewError,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            since: $json['since'],
            attempts: $json['attempts'],
            wentWrong: $json['went_wrong'],
            isNewError: $json['is_new_error'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'since' => $this->since,
            'attempts' => $this->attempts,
            'went_wrong' => $this->wentWrong,
            'is_new_error' => $this->isNewError,
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** The call that a running job is in. It is given only when two samples agree on it. */
final readonly class Call implements \JsonSerializable
{
    public function __construct(
        public string $function,
        /** The application's innermost frame, if that is another. */
        public ?string $caller,
        public ?string $place,
        /** Every sample of this time found it there. A loop that repeats one call looks the same. */
        public int $seconds,
        /** All of that, as the end of a sentence: "in usleep, called from ...". */
        public string $inWords,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            function: $json['function'],
            caller: $json['caller'] ?? null,
            place: $json['place'] ?? null,
            seconds: $json['seconds'],
            inWords: $json['in_words'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'function' => $this->function,
            'caller' => $this->caller,
            'place' => $this->place,
            'seconds' => $this->seconds,
            'in_words' => $this->inWords,
        ];
    }
}

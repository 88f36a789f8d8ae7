<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** One space, for a person. */
final readonly class ApplicationLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $name,
        public string $environment,
        /** The host and folder that last joined it. */
        public string $location,
        /** Whether the application that asks has it. */
        public bool $isOwn,
        /** Whether its application has moved to another. */
        public bool $isVacant,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            name: $json['name'],
            environment: $json['environment'],
            location: $json['location'],
            isOwn: $json['is_own'],
            isVacant: $json['is_vacant'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'name' => $this->name,
            'environment' => $this->environment,
            'location' => $this->location,
            'is_own' => $this->isOwn,
            'is_vacant' => $this->isVacant,
        ];
    }
}

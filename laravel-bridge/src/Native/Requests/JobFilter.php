<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** Every field that is set must hold. */
readonly class JobFilter implements \JsonSerializable
{
    public function __construct(
        /** With or without its namespace. */
        public ?string $class = null,
        public ?string $tag = null,
        /** One UUID, or several with commas or spaces. */
        public ?string $job = null,
        public ?string $batch = null,
        /** A UUID, a class, a tag, or the id of a request or trace. */
        public ?string $search = null,
        public ?string $origin = null,
        public ?string $trace = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'] ?? null,
            tag: $json['tag'] ?? null,
            job: $json['job'] ?? null,
            batch: $json['batch'] ?? null,
            search: $json['search'] ?? null,
            origin: $json['origin'] ?? null,
            trace: $json['trace'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'tag' => $this->tag,
            'job' => $this->job,
            'batch' => $this->batch,
            'search' => $this->search,
            'origin' => $this->origin,
            'trace' => $this->trace,
        ];
    }
}

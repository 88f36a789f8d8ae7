<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class TaggedJobs implements \JsonSerializable
{
    public function __construct(
        public string $tag,
        /** @var list<array<array-key, mixed>> Newest first, as stored: the official Queen client writes these too, so any field may be missing. */
        public array $jobs,
        /** How many a tag keeps. */
        public int $limit,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            tag: $json['tag'],
            jobs: $json['jobs'],
            limit: $json['limit'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'tag' => $this->tag,
            'jobs' => $this->jobs,
            'limit' => $this->limit,
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class FlameBox implements \JsonSerializable
{
    public function __construct(
        /** The same for one path of calls in every window. */
        public string $id,
        public string $function,
        public ?string $file,
        public bool $isOwn,
        public bool $isFound,
        public int $depth,
        /** Of the graph's width, from 0 to 1. */
        public float $left,
        public float $width,
        /** Of all samples. */
        public float $share,
        public int $samples,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            function: $json['function'],
            file: $json['file'] ?? null,
            isOwn: $json['is_own'],
            isFound: $json['is_found'],
            depth: $json['depth'],
            left: $json['left'],
            width: $json['width'],
            share: $json['share'],
            samples: $json['samples'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'function' => $this->function,
            'file' => $this->file,
            'is_own' => $this->isOwn,
            'is_found' => $this->isFound,
            'depth' => $this->depth,
            'left' => $this->left,
            'width' => $this->width,
            'share' => $this->share,
            'samples' => $this->samples,
        ];
    }
}

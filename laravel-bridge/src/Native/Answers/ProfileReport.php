<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class ProfileReport implements \JsonSerializable
{
    public function __construct(
        public string $class,
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        /** What all shares rest on, and the worker time that they stand for. */
        public int $samples,
        public int|float $sampledMs,
        /** Dropped, because the stack changed while it was read. */
        public int $tornSamples,
        /** Null without samples. */
        public ?TimeShares $shares,
        /** @var list<Spot> Largest first. */
        public array $spots,
        /** The share of the spots that are not listed. */
        public float $otherSpots,
        /** Null if no attempt was measured. */
        public ?PerAttempt $perAttempt,
        /** @var list<RepeatedLine> Most time first. */
        public array $repeatedQueries,
        /** Whatever the window. */
        public ?ReleaseComparison $releases,
        /** The cap, on the compressed profiles of a sixteenth of the classes in one step. */
        public int $maxBytes,
        /** The share of stacks that were too small to keep under it. */
        public float $mergedShare,
        /** Some class found no room, which may have been this one. */
        public bool $isCapped,
        public ?Flame $flame,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            samples: $json['samples'],
            sampledMs: $json['sampled_ms'],
            tornSamples: $json['torn_samples'],
            shares: isset($json['shares']) ? TimeShares::from($json['shares']) : null,
            spots: array_map(Spot::from(...), $json['spots']),
            otherSpots: $json['other_spots'],
            perAttempt: isset($json['per_attempt']) ? PerAttempt::from($json['per_attempt']) : null,
            repeatedQueries: array_map(RepeatedLine::from(...), $json['repeated_queries']),
            releases: isset($json['releases']) ? ReleaseComparison::from($json['releases']) : null,
            maxBytes: $json['max_bytes'],
            mergedShare: $json['merged_share'],
            isCapped: $json['is_capped'],
            flame: isset($json['flame']) ? Flame::from($json['flame']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'samples' => $this->samples,
            'sampled_ms' => $this->sampledMs,
            'torn_samples' => $this->tornSamples,
            'shares' => $this->shares,
            'spots' => $this->spots,
            'other_spots' => $this->otherSpots,
            'per_attempt' => $this->perAttempt,
            'repeated_queries' => $this->repeatedQueries,
            'releases' => $this->releases,
            'max_bytes' => $this->maxBytes,
            'merged_share' => $this->mergedShare,
            'is_capped' => $this->isCapped,
            ...(in_array($this->flame, [null, []], true) ? [] : ['flame' => $this->flame]),
        ];
    }
}

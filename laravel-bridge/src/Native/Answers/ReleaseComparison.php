<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ReleaseComparison implements \JsonSerializable
{
    public function __construct(
        public string $class,
        /** When the later release came into use, in seconds since 1970. */
        public int $since,
        public ReleaseFigures $before,
        public ReleaseFigures $after,
        /** Both have succeeded often enough for their runtimes to be compared. */
        public bool $isEnough,
        /** By how much the median grew, if that is beyond chance. */
        public ?float $slowerPercent,
        /** At present: at least twice as often, and beyond chance. */
        public bool $failsMore,
        /** @var list<GrownSpot> Where an attempt now spends more time, most first. */
        public array $grown,
        /** What the judge makes of all this, by the application's limits. */
        public ?Condition $condition,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            class: $json['class'],
            since: $json['since'],
            before: ReleaseFigures::from($json['before']),
            after: ReleaseFigures::from($json['after']),
            isEnough: $json['is_enough'],
            slowerPercent: $json['slower_percent'] ?? null,
            failsMore: $json['fails_more'],
            grown: array_map(GrownSpot::from(...), $json['grown']),
            condition: isset($json['condition']) ? Condition::from($json['condition']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'since' => $this->since,
            'before' => $this->before,
            'after' => $this->after,
            'is_enough' => $this->isEnough,
            'slower_percent' => $this->slowerPercent,
            'fails_more' => $this->failsMore,
            'grown' => $this->grown,
            'condition' => $this->condition,
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class JobsReport implements \JsonSerializable
{
    public function __construct(
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        /** The part of the window that has passed, and that counting was on for. */
        public int $observedSeconds,
        /** @var list<ClassLine> Busiest first. */
        public array $classes,
        public AttemptFigures $totals,
        /** @var list<string> Every queue with attempts in the window, whatever the filter. */
        public array $queues,
        /** Since counting began. */
        public int $dropped,
        public Capped $capped,
        /** The group that the queue asked for is counted in. The figures are then the whole group's. */
        public ?string $countedUnder,
        public ?Charts $charts,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            observedSeconds: $json['observed_seconds'],
            classes: array_map(ClassLine::from(...), $json['classes']),
            totals: AttemptFigures::from($json['totals']),
            queues: $json['queues'],
            dropped: $json['dropped'],
            capped: Capped::from($json['capped']),
            countedUnder: $json['counted_under'] ?? null,
            charts: isset($json['charts']) ? Charts::from($json['charts']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'observed_seconds' => $this->observedSeconds,
            'classes' => $this->classes,
            'totals' => $this->totals,
            'queues' => $this->queues,
            'dropped' => $this->dropped,
            'capped' => $this->capped,
            'counted_under' => $this->countedUnder,
            ...(in_array($this->charts, [null, []], true) ? [] : ['charts' => $this->charts]),
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class DepthReport implements \JsonSerializable
{
    public function __construct(
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        public int $stepSeconds,
        /** @var list<DepthStep> */
        public array $steps,
        /** @var list<int> */
        public array $restarts,
        /** @var list<ReleaseChange> */
        public array $releases,
        /** @var list<string> What the figures rest on, and what they lack. */
        public array $notes,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            stepSeconds: $json['step_seconds'],
            steps: array_map(DepthStep::from(...), $json['steps']),
            restarts: $json['restarts'],
            releases: array_map(ReleaseChange::from(...), $json['releases']),
            notes: $json['notes'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'step_seconds' => $this->stepSeconds,
            'steps' => $this->steps,
            'restarts' => $this->restarts,
            'releases' => $this->releases,
            'notes' => $this->notes,
        ];
    }
}

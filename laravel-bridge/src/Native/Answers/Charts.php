<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** Times here are seconds since 1970. */
final readonly class Charts implements \JsonSerializable
{
    public function __construct(
        public int $stepSeconds,
        /** @var list<ChartStep> */
        public array $timeline,
        /** @var list<RuntimeBucket> */
        public array $distribution,
        /** @var list<int> */
        public array $restarts,
        /** @var list<ReleaseChange> */
        public array $releases,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            stepSeconds: $json['step_seconds'],
            timeline: array_map(ChartStep::from(...), $json['timeline']),
            distribution: array_map(RuntimeBucket::from(...), $json['distribution']),
            restarts: $json['restarts'],
            releases: array_map(ReleaseChange::from(...), $json['releases']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'step_seconds' => $this->stepSeconds,
            'timeline' => $this->timeline,
            'distribution' => $this->distribution,
            'restarts' => $this->restarts,
            'releases' => $this->releases,
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class Judgement implements \JsonSerializable
{
    public function __construct(
        /** @var 'healthy'|'attention'|'unknown' */
        public string $verdict,
        /** `ok`, `warning`, `error` or `quiet`. */
        public string $level,
        public string $headline,
        public string $reason,
        /** The verdict is unknown, or a critical finding has lasted long enough to be an incident. */
        public bool $isDown,
        /** @var list<Finding> Gravest first, and of one severity the most harmful. */
        public array $findings,
        /** @var list<JudgedQueue> Those in trouble first. */
        public array $queues,
        /** When a check last ran, on any host. */
        public ?int $checkedAt,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            verdict: $json['verdict'],
            level: $json['level'],
            headline: $json['headline'],
            reason: $json['reason'],
            isDown: $json['is_down'],
            findings: array_map(Finding::from(...), $json['findings']),
            queues: array_map(JudgedQueue::from(...), $json['queues']),
            checkedAt: $json['checked_at'] ?? null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'verdict' => $this->verdict,
            'level' => $this->level,
            'headline' => $this->headline,
            'reason' => $this->reason,
            'is_down' => $this->isDown,
            'findings' => $this->findings,
            'queues' => $this->queues,
            'checked_at' => $this->checkedAt,
        ];
    }
}

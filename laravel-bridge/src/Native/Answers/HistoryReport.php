<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class HistoryReport implements \JsonSerializable
{
    public function __construct(
        /** @var list<AttemptLine> By when they ended, newest first. */
        public array $attempts,
        /** Give it as `before` for the next page. Null if there is no more to look at. */
        public ?string $next,
        /** @var 'job'|'class'|'tag'|'trace'|'message'|null What `search` was taken for. */
        public ?string $takenAs,
        /** The attempts ran at some time in it. */
        public Range $range,
        /** How many attempts were looked at. */
        public int $lookedAt,
        /** Set if the search stopped at its bound before the page was full. Older attempts may match too. */
        public ?string $lookedBackTo,
        /** Set if too many attempts ended after the range to look at them all. One that began in time and was still running then is left out. */
        public ?string $lookedAheadTo,
        /** @var list<string> Why a filter can match nothing, and what it may have missed. */
        public array $notes,
        public HistoryCoverage $coverage,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            attempts: array_map(AttemptLine::from(...), $json['attempts']),
            next: $json['next'] ?? null,
            takenAs: $json['taken_as'] ?? null,
            range: Range::from($json['range']),
            lookedAt: $json['looked_at'],
            lookedBackTo: $json['looked_back_to'] ?? null,
            lookedAheadTo: $json['looked_ahead_to'] ?? null,
            notes: $json['notes'],
            coverage: HistoryCoverage::from($json['coverage']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'attempts' => $this->attempts,
            'next' => $this->next,
            'taken_as' => $this->takenAs,
            'range' => $this->range,
            'looked_at' => $this->lookedAt,
            'looked_back_to' => $this->lookedBackTo,
            'looked_ahead_to' => $this->lookedAheadTo,
            'notes' => $this->notes,
            'coverage' => $this->coverage,
        ];
    }
}

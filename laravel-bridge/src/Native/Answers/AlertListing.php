<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class AlertListing implements \JsonSerializable
{
    public function __construct(
        /** @var list<IncidentLine> As of the last check, oldest first. */
        public array $open,
        /** @var list<IncidentLine> Newest first. */
        public array $history,
        public bool $historyIsCut,
        /** @var list<Silence> */
        public array $silences,
        /** @var list<CauseMark> Newest first. */
        public array $marks,
        public ?int $checkedAt,
        /** @var list<string> Parts of the record that could not be read. */
        public array $warnings,
        /** @var list<string> What can be silenced. */
        public array $kinds,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            open: array_map(IncidentLine::from(...), $json['open']),
            history: array_map(IncidentLine::from(...), $json['history']),
            historyIsCut: $json['history_is_cut'],
            silences: array_map(Silence::from(...), $json['silences']),
            marks: array_map(CauseMark::from(...), $json['marks']),
            checkedAt: $json['checked_at'] ?? null,
            warnings: $json['warnings'],
            kinds: $json['kinds'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'open' => $this->open,
            'history' => $this->history,
            'history_is_cut' => $this->historyIsCut,
            'silences' => $this->silences,
            'marks' => $this->marks,
            'checked_at' => $this->checkedAt,
            'warnings' => $this->warnings,
            'kinds' => $this->kinds,
        ];
    }
}

<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

/** What a report says of its time. */
final readonly class FailuresReport implements \JsonSerializable
{
    public function __construct(
        /** @var '1h'|'6h'|'24h'|'7d'|'30d'|null Null if a range was asked for. */
        public ?string $window,
        /** The range that the figures are of. */
        public ?Range $range,
        /** Why that is not the one that was asked for. */
        public ?string $rangeNote,
        /** @var list<GroupLine> By status, and then most attempts first. */
        public array $groups,
        /** @var list<RepeatCrasher> Jobs whose worker died under them more than once, most first. */
        public array $repeatCrashers,
        /** How many more there are than that list takes. */
        public int $repeatCrashersLeftOut,
        /** @var list<string> What a search could not look at. */
        public array $searchNotices,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            window: $json['window'] ?? null,
            range: isset($json['range']) ? Range::from($json['range']) : null,
            rangeNote: $json['range_note'] ?? null,
            groups: array_map(GroupLine::from(...), $json['groups']),
            repeatCrashers: array_map(RepeatCrasher::from(...), $json['repeat_crashers']),
            repeatCrashersLeftOut: $json['repeat_crashers_left_out'],
            searchNotices: $json['search_notices'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'window' => $this->window,
            'range' => $this->range,
            'range_note' => $this->rangeNote,
            'groups' => $this->groups,
            'repeat_crashers' => $this->repeatCrashers,
            'repeat_crashers_left_out' => $this->repeatCrashersLeftOut,
            'search_notices' => $this->searchNotices,
        ];
    }
}

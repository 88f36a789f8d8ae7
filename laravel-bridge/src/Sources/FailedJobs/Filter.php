<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use Closure;
use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\Range;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;

/** Which failed jobs are meant. Everything that is set must hold, and text is literal. */
final readonly class Filter
{
    public const FIELDS = ['class', 'message', 'queue', 'since', 'until', 'group', 'batch'];

    private const MAX_CHARACTERS = 1000;

    /**
     * @param list<string> $ids As `queue:failed` shows them.
     * @param array<string, string> $fields Of FIELDS. Times are as `@1767225600`, and so mean the same at any later time.
     */
    private function __construct(
        public array $ids,
        public array $fields,
        public ?Range $range = null,
    ) {}

    /**
     * @param Closure(string): ?string $typed
     * @param array<array-key, mixed> $ids Each may hold several, with commas or spaces.
     * @throws Unavailable
     */
    public static function typed(Closure $typed, array $ids = []): self
    {
        $fields = [];
        foreach (self::FIELDS as $name) {
            $fields[$name] = Str::trim(PlainText::line($typed($name) ?? ''));
            if (mb_strlen($fields[$name]) > self::MAX_CHARACTERS) {
                throw new Unavailable(
                    'invalid',
                    "The filter {$name} can be at most 1,000 characters long. Use a part of it.",
                );
            }
        }
        $range =
            $fields['since'] === '' && $fields['until'] === ''
                ? null
                : Times::range($fields['since'], $fields['until']);
        foreach (['since' => $range?->since, 'until' => $range?->until] as $name => $at) {
            $fields[$name] = $at === null ? '' : "@{$at}";
        }
        $listed = strtolower(PlainText::line(implode(' ', array_filter($ids, is_string(...)))));
        $ids = preg_split('/[\s,;"\'\[\]]+/u', $listed, flags: PREG_SPLIT_NO_EMPTY) ?: [];

        return new self(
            array_values(array_unique($ids)),
            array_filter($fields, static fn(string $text): bool => $text !== ''),
            $range,
        );
    }

    /** @param list<string> $ids */
    public static function ofIds(array $ids): self
    {
        return new self($ids, []);
    }

    /** @param list<string> $ids */
    public function narrowedTo(array $ids): self
    {
        return new self(
            $this->ids === [] ? $ids : array_values(array_intersect($this->ids, $ids)),
            $this->fields,
            $this->range,
        );
    }

    public function get(string $name): ?string
    {
        return $this->fields[$name] ?? null;
    }

    public function isEmpty(): bool
    {
        return $this->ids === [] && $this->fields === [];
    }

    public function isByIds(): bool
    {
        return $this->ids !== [] || $this->get('batch') !== null;
    }

    /** The extension decides all but the ids and the batch. A source only spares it some rows. */
    public function needsExtension(): bool
    {
        return Arr::except($this->fields, 'batch') !== [];
    }

    public function needsExceptions(): bool
    {
        return Arr::hasAny($this->fields, ['message', 'group']);
    }

    public function inWords(): string
    {
        $parts = match (count($this->ids)) {
            0 => [],
            1 => ["job {$this->ids[0]}"],
            default => [number_format(count($this->ids)) . ' chosen jobs'],
        };
        foreach (Arr::except($this->fields, ['since', 'until']) as $name => $text) {
            $parts[] = "{$name} \"{$text}\"";
        }
        array_push($parts, ...$this->range === null ? [] : ["the range {$this->range->words}"]);

        return $parts === [] ? 'all failed jobs' : implode(', ', $parts);
    }
}

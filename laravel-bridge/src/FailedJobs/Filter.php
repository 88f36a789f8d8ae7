<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

use Closure;
use Illuminate\Support\Arr;
use Illuminate\Support\Carbon;
use Illuminate\Support\Str;
use QueenMonitor\History\TypedQuery;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;

/** Which failed jobs are meant. Everything that is set must hold, and text is literal. */
final readonly class Filter
{
    public const FIELDS = ['class', 'message', 'queue', 'since', 'until', 'group', 'batch'];

    private const MAX_CHARACTERS = 1000;

    /**
     * @param list<string> $ids As `queue:failed` shows them.
     * @param array<string, string> $fields Of FIELDS. Times are in seconds since 1970.
     */
    private function __construct(
        public array $ids,
        public array $fields,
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
        $times = TypedQuery::request(static fn(string $name): ?string => in_array($name, ['since', 'until'], true)
            ? $fields[$name]
            : null);
        $fields = [...$fields, ...array_map(static fn(mixed $at): string => sprintf('%010d', (int) $at), $times)];
        $listed = strtolower(PlainText::line(implode(' ', array_filter($ids, is_string(...)))));
        $ids = preg_split('/[\s,;"\'\[\]]+/u', $listed, flags: PREG_SPLIT_NO_EMPTY) ?: [];

        return new self(
            array_values(array_unique($ids)),
            array_filter($fields, static fn(string $text): bool => $text !== ''),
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
        return new self($this->ids === [] ? $ids : array_values(array_intersect($this->ids, $ids)), $this->fields);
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

    /** @return array<string, string> What only the extension can tell, from a payload and an exception. */
    public function forExtension(): array
    {
        /** @var array<string, string> */
        return Arr::only($this->fields, ['class', 'message', 'group']);
    }

    /** @return list<array{?string, string}> Each way to read the queue, which may itself hold a colon. */
    public function queues(): array
    {
        $name = $this->get('queue');
        [$connection, $queue] = explode(':', (string) $name, 2) + ['', ''];

        return $name === null ? [] : [[null, $name], ...($queue === '' ? [] : [[$connection, $queue]])];
    }

    public function time(string $name): ?Carbon
    {
        return $this->get($name) === null
            ? null
            : Carbon::createFromTimestamp((int) $this->get($name), date_default_timezone_get());
    }

    public function inWords(): string
    {
        $parts = match (count($this->ids)) {
            0 => [],
            1 => ["job {$this->ids[0]}"],
            default => [number_format(count($this->ids)) . ' chosen jobs'],
        };
        foreach ($this->fields as $name => $text) {
            $isTime = in_array($name, ['since', 'until'], true);
            $parts[] = $isTime
                ? "{$name} " . (string) $this->time($name)?->format('Y-m-d H:i:s')
                : "{$name} \"{$text}\"";
        }

        return $parts === [] ? 'all failed jobs' : implode(', ', $parts);
    }
}

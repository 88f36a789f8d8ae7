<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Closure;
use Illuminate\Support\Str;
use QueenMonitor\Native\Requests\JobFilter;
use QueenMonitor\Native\Unavailable;

/** Which waiting jobs someone means. */
final readonly class Sought
{
    public const FIELDS = ['class', 'tag', 'job', 'batch', 'state'];

    /** @param list<State> $states Empty for any. */
    public function __construct(
        public JobFilter $filter,
        public array $states = [],
    ) {}

    /**
     * @param Closure(string): ?string $typed
     * @param bool $isSearch For the history's search, which has further fields and leads to no action.
     * @throws Unavailable
     */
    public static function typed(Closure $typed, bool $isSearch = false): self
    {
        $given = static fn(?string $text): ?string => Str::trim($text ?? '') === ''
            ? null
            : mb_scrub(Str::trim((string) $text), 'UTF-8');

        return new self(
            new JobFilter(
                class: $given($typed('class')),
                tag: $given($typed('tag')),
                job: $given($typed('job')),
                batch: $given($typed('batch')),
                search: $isSearch ? $given($typed('search')) : null,
                origin: $isSearch ? $given($typed('origin')) : null,
                trace: $isSearch ? $given($typed('trace')) : null,
            ),
            State::typed($typed('state')),
        );
    }

    /** A state alone does not say which jobs. */
    public function isNarrowed(): bool
    {
        return $this->given() !== [];
    }

    public function inWords(): string
    {
        $parts = [...$this->given(), 'state' => State::inWords($this->states)];
        $words = [];
        foreach (array_filter($parts, static fn(string $text): bool => $text !== '') as $name => $text) {
            $words[] = "{$name} " . Str::limit($text, 120);
        }

        return $words === [] ? 'all' : implode(', ', $words);
    }

    /** @return array<string, string> */
    private function given(): array
    {
        /** @var array<string, string> */
        return array_filter(get_object_vars($this->filter), is_string(...));
    }
}

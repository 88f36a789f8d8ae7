<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use QueenMonitor\Sources\History\TypedQuery;

/** What an address asks for that its page has no filter for. The page would otherwise pass for the answer. */
final readonly class IgnoredFilters
{
    /** What links and forms add to any address. */
    private const COMMON = '/^(window|since|until|page|before|incident|_.*|utm_.*)$/';

    /** @var array<array-key, string> */
    private array $ignored;

    /** @param list<string> $taken */
    public function __construct(
        private Address $address,
        private array $taken,
    ) {
        $isIgnored = static fn(int|string $name): bool => (
            !in_array($name, $taken, true)
            && preg_match(self::COMMON, (string) $name) !== 1
        );
        $this->ignored = array_filter($address->given(), $isIgnored, ARRAY_FILTER_USE_KEY);
    }

    /** @return list<string> */
    public function warnings(): array
    {
        [$ignored, $taken] = [implode(', ', array_keys($this->ignored)), implode(', ', $this->taken)];

        return $this->ignored === [] ? [] : ["This page ignores {$ignored} in its address. It takes: {$taken}."];
    }

    /** The search of attempts that has those filters, if there is one. */
    public function inHistory(): ?string
    {
        /** @var array<string, string> $filters */
        $filters = array_intersect_key($this->address->given(), array_flip([...TypedQuery::TEXTS, 'since', 'until']));

        return array_intersect_key($this->ignored, $filters) === [] ? null : $this->address->to('history', $filters);
    }
}

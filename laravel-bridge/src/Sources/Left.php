<?php

declare(strict_types=1);

namespace QueenMonitor\Sources;

use QueenMonitor\Wording\Figures;

/** What an action leaves as it is, and why. Its memory does not grow with their number. */
final class Left
{
    private const MAX_REASONS = 20;

    private const MAX_NAMED = 100;

    public int $count = 0;

    /** @var list<array{id: string, class: string, reason: string}> The first of them. */
    public array $named = [];

    /** @var array<string, int> */
    private array $reasons = [];

    /** As in "3 jobs left among the failed". */
    public function __construct(
        private readonly string $noun = 'job',
        private readonly string $fate = 'left among the failed',
    ) {}

    public function add(string $id, string $class, string $reason): void
    {
        $this->count++;
        if (count($this->named) < self::MAX_NAMED) {
            $this->named[] = ['id' => $id, 'class' => $class, 'reason' => $reason];
        }
        $reason = array_key_exists($reason, $this->reasons) || count($this->reasons) < self::MAX_REASONS
            ? $reason
            : 'Other reasons.';
        $this->reasons[$reason] = ($this->reasons[$reason] ?? 0) + 1;
    }

    /** @return list<string> */
    public function inWords(): array
    {
        return array_map(
            fn(string $reason, int $count): string => Figures::some($count, $this->noun) . " {$this->fate}: {$reason}",
            array_keys($this->reasons),
            $this->reasons,
        );
    }
}

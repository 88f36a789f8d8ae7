<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use QueenMonitor\Actions\Preview;
use QueenMonitor\Native\Answers\Chosen;
use QueenMonitor\Sources\Waiting\Sieve;

/** The waiting jobs that an action would take. */
final readonly class Choice
{
    public function __construct(
        public Order $order,
        public Sieve $sieve,
        public Chosen $chosen,
        public Preview $preview,
        public bool $isWhole,
    ) {}

    /** @return array<string, mixed> */
    public function json(): array
    {
        return [
            'action' => $this->order->move->value,
            'matched' => $this->order->count,
            'matched_is_exact' => $this->isWhole,
            'classes' => $this->chosen->classes,
            'batches' => $this->chosen->batches,
            'later_links' => $this->chosen->laterLinks,
            'notes' => [...$this->preview->facts, ...$this->preview->warnings],
        ];
    }
}

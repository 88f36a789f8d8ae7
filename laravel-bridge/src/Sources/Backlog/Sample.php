<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Backlog;

/** Jobs from one queue, each with the number that it stands for. */
final class Sample
{
    /** A part of a queue with no more jobs than this is read whole. */
    public const WHOLE = 5000;

    /** @var list<array{head: string, tail: ?string, part: string, weight: float}> */
    public array $jobs = [];

    public bool $isWhole = true;

    /** @param string $part pending, delayed or reserved */
    public function add(string $part, string $head, ?string $tail, float $weight): void
    {
        $this->jobs[] = ['head' => $head, 'tail' => $tail, 'part' => $part, 'weight' => $weight];
        $this->isWhole = $this->isWhole && $weight <= 1;
    }
}

<?php

declare(strict_types=1);

namespace QueenMonitor\Locks;

use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use JsonSerializable;
use QueenMonitor\Answers\LockLine;
use QueenMonitor\Answers\LockReport;
use QueenMonitor\Native\Unavailable;

/**
 * The locks that were held at one moment.
 *
 * @phpstan-import-type Held from Look
 */
final readonly class LockSurvey implements JsonSerializable
{
    public const BADGES = [
        'left' => ['level' => 'error', 'label' => 'Left behind'],
        'awaits_retry' => ['level' => 'warning', 'label' => 'Awaits a retry'],
        'unsure' => ['level' => 'quiet', 'label' => 'Unknown'],
        'watched' => ['level' => 'quiet', 'label' => 'Watched'],
        'in_use' => ['level' => 'ok', 'label' => 'In use'],
    ];

    public const CUT = 'The cache was not searched to its end, so there may be more.';

    /** @param list<Held> $held Never shown. */
    public function __construct(
        public LockReport $report,
        public array $held,
        public bool $isWhole,
    ) {}

    /** @throws Unavailable */
    public function leftLock(string $id): LockLine
    {
        $lock = array_column($this->report->locks, null, 'id')[strtolower(Str::trim($id))] ?? throw new Unavailable(
            'invalid',
            'No lock has that id any more. It may have been released, or have expired.',
        );

        return $lock->state === 'left'
            ? $lock
            : throw new Unavailable('invalid', "That lock was not released. {$lock->reason}");
    }

    public function withoutNames(): self
    {
        $locks = array_map(static fn(LockLine $lock): LockLine => LockLine::from([
            ...$lock->jsonSerialize(),
            'name' => '',
        ]), $this->report->locks);

        return new self(new LockReport($locks, $this->report->waitSeconds), $this->held, $this->isWhole);
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        $locks = array_map(static fn(LockLine $lock): array => Arr::except(
            $lock->jsonSerialize(),
            'row',
        ), $this->report->locks);

        return ['locks' => $locks, 'complete' => $this->isWhole];
    }
}

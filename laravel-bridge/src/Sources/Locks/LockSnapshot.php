<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use Illuminate\Support\Arr;
use JsonSerializable;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Native\Answers\LockReport;

/**
 * The locks that were held at one moment.
 *
 * @phpstan-import-type Held from LockInspection
 */
final readonly class LockSnapshot implements JsonSerializable
{
    public const BADGES = [
        'left' => ['level' => 'error', 'label' => 'Left behind'],
        'awaits_retry' => ['level' => 'warning', 'label' => 'Awaits a retry'],
        'unsure' => ['level' => 'quiet', 'label' => 'Unsure'],
        'watched' => ['level' => 'quiet', 'label' => 'Watched'],
        'in_use' => ['level' => 'ok', 'label' => 'In use'],
    ];

    public const CUT = 'The caches were not searched to their end, so there may be more.';

    /** @param list<Held> $held With their keys and owners, which are never shown. */
    public function __construct(
        public LockReport $report,
        public array $held,
        public bool $isWhole,
    ) {}

    /** @return list<LockLine> */
    public function left(): array
    {
        return array_values(array_filter(
            $this->report->locks,
            static fn(LockLine $lock): bool => $lock->state === 'left',
        ));
    }

    /** @return list<string> */
    public function watchedIds(): array
    {
        return array_column(
            array_filter($this->report->locks, static fn(LockLine $lock): bool => $lock->state === 'watched'),
            'id',
        );
    }

    public function withoutNames(): self
    {
        $unnamed = static fn(LockLine $lock): LockLine => LockLine::from([...$lock->jsonSerialize(), 'name' => '']);
        $locks = array_map($unnamed, $this->report->locks);

        return new self(new LockReport($locks, $this->report->waitSeconds), $this->held, $this->isWhole);
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        $shown = static fn(LockLine $lock): array => Arr::except($lock->jsonSerialize(), 'row');

        return ['locks' => array_map($shown, $this->report->locks), 'complete' => $this->isWhole];
    }
}

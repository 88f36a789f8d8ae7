<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\ClassLine;
use QueenMonitor\Native\Answers\ClassStates;
use QueenMonitor\Native\Answers\Condition;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\JudgedClass;

/** The classes' states beside their figures, for a page and a command alike. */
final readonly class ClassConditions
{
    /** @var array<array-key, JudgedClass> */
    private array $byClass;

    public function __construct(
        public ?ClassStates $states,
    ) {
        $this->byClass = array_column($states->classes ?? [], null, 'class');
    }

    public function of(string $class): ?Condition
    {
        return $this->byClass[$class]->condition ?? null;
    }

    /** @return list<JudgedClass> The gravest first. */
    public function notable(): array
    {
        return array_values(array_filter($this->byClass, static fn(JudgedClass $own): bool => $own->isNotable));
    }

    /** @return array<string, mixed> */
    public function line(ClassLine $line): array
    {
        return [...$line->jsonSerialize(), 'condition' => $this->of($line->class)];
    }

    /** @return array<string, mixed> The classes that run or have a finding, but no figures in the report; and the notes. */
    public function beside(JobsReport $report): array
    {
        $others = array_diff_key($this->byClass, array_column($report->classes, 'class', 'class'));

        return [
            'other_classes' => array_map(static fn(JudgedClass $own): array => [
                'class' => $own->class,
                'condition' => $own->condition,
            ], array_values($others)),
            'notes' => $this->states->notes ?? [],
        ];
    }
}

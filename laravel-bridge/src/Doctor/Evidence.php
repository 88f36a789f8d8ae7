<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use QueenMonitor\Alerts\Judge;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\Health;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\Judgement;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Answers\WorkersReport;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;

/** The reports that checks share, each read once. Null means that it could not be read. */
final class Evidence
{
    /** @var array<string, array<string, mixed>|null> */
    private array $answers = [];

    private ?Unavailable $fault = null;

    private ?Judgement $judgement = null;

    public function __construct(
        public readonly Reports $reports,
    ) {}

    /**
     * @param array<string, mixed> $parameters
     * @return array<string, mixed>|null
     */
    public function report(string $ask, array $parameters = []): ?array
    {
        if (!array_key_exists($ask, $this->answers)) {
            try {
                $this->answers[$ask] = $this->reports->ask($ask, $parameters);
            } catch (Unavailable $unavailable) {
                $this->fault ??= $unavailable;
                $this->answers[$ask] = null;
            }
        }

        return $this->answers[$ask];
    }

    /** Why the first report that could not be read could not. */
    public function fault(): ?string
    {
        return $this->fault?->getMessage();
    }

    /** @return list<WorkerLine> The live ones. */
    public function workers(): array
    {
        $answer = $this->report('workers');

        return $answer === null ? [] : WorkersReport::from($answer)->workers;
    }

    public function fleet(): ?Fleet
    {
        $answer = $this->report('fleet');

        return $answer === null ? null : Fleet::from($answer);
    }

    public function judgement(): Judgement
    {
        return $this->judgement ??= app(Judge::class)->current($this->reports);
    }

    public function health(): ?Health
    {
        $answer = $this->report('health', [
            'store_fault' => $this->fault?->kind === 'unreachable' ? $this->fault() : null,
        ]);

        return $answer === null ? null : Health::from($answer);
    }

    public function jobsOfLastDay(): ?JobsReport
    {
        $answer = $this->report('jobs', ['window' => '24h']);

        return $answer === null ? null : JobsReport::from($answer);
    }
}

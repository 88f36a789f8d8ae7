<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use QueenMonitor\Alerts\Judge;
use QueenMonitor\Native\Answers\Diagnosis;
use QueenMonitor\Native\Answers\Fleet;
use QueenMonitor\Native\Answers\Health;
use QueenMonitor\Native\Answers\JobsReport;
use QueenMonitor\Native\Answers\Judgement;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Request;
use QueenMonitor\Native\Requests\FleetRequest;
use QueenMonitor\Native\Requests\HealthRequest;
use QueenMonitor\Native\Requests\JobsRequest;
use QueenMonitor\Native\Requests\WorkersRequest;
use QueenMonitor\Native\Unavailable;

/** The reports that checks share, each read once. Null means that it could not be read. */
final class Evidence
{
    /** @var array<string, mixed> */
    private array $answers = [];

    private ?Unavailable $fault = null;

    private ?Judgement $judgement = null;

    public function __construct(
        public readonly Reports $reports,
    ) {}

    /**
     * @template T
     * @param Request<T> $request
     * @return T|null
     */
    public function report(Request $request): mixed
    {
        if (!array_key_exists($request->name(), $this->answers)) {
            try {
                $this->answers[$request->name()] = $this->reports->ask($request);
            } catch (Unavailable $unavailable) {
                $this->fault ??= $unavailable;
                $this->answers[$request->name()] = null;
            }
        }

        /** @var T|null */
        return $this->answers[$request->name()];
    }

    /** Why the first report that could not be read could not. */
    public function fault(): ?Diagnosis
    {
        return $this->fault === null ? null : new Diagnosis($this->fault->cause, (string) $this->fault->cure);
    }

    /** @return list<WorkerLine> The live ones. */
    public function workers(): array
    {
        return $this->report(new WorkersRequest())->workers ?? [];
    }

    public function fleet(): ?Fleet
    {
        return $this->report(new FleetRequest());
    }

    public function judgement(): Judgement
    {
        return $this->judgement ??= app(Judge::class)->current($this->reports);
    }

    public function health(): ?Health
    {
        return $this->report(new HealthRequest($this->fault?->kind === 'unreachable' ? $this->fault() : null));
    }

    public function jobsOfLastDay(): ?JobsReport
    {
        return $this->report(new JobsRequest('24h'));
    }
}

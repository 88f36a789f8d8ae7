<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use QueenMonitor\Actions\Waiting\Chooser;
use QueenMonitor\Actions\Waiting\Move;
use QueenMonitor\Actions\Waiting\Sweep;
use QueenMonitor\Console\ActsInTerminal;
use QueenMonitor\Console\ReportCommand;
use QueenMonitor\Console\ShowsWaitingJobs;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Sources\History\TypedQuery;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Waiting\Found;
use QueenMonitor\Sources\Waiting\Scope;
use QueenMonitor\Sources\Waiting\Sought;
use QueenMonitor\Sources\Waiting\WaitingJobs;
use QueenMonitor\Sources\Waiting\WaitingWords;
use Symfony\Component\Console\Attribute\AsCommand;

#[AsCommand(name: 'queen:waiting')]
final class WaitingCommand extends ReportCommand
{
    use ActsInTerminal;
    use ShowsWaitingJobs;

    protected $signature = 'queen:waiting
        {queue? : As in redis:mail. Without it, every queue}
        {--class= : With or without its namespace}
        {--tag= : Any tag, monitored or not}
        {--job= : The uuid of a job, or several with commas}
        {--batch= : The id of a batch}
        {--state= : pending, delayed or held; or several with commas}
        {--hold : Keep all that match from the workers}
        {--put-back : Give held jobs back to their queue}
        {--run-now : End the delay of delayed jobs}
        {--remove : Delete all that match, for good}
        {--all : Act although no class, tag, job or batch is named}
        {--dry-run : Only show what an action would take}
        {--force : Do not ask}
        {--limit=50 : Jobs to a page of the list, up to 1,000}
        {--page=1 : Which page of the list}
        {--json : Print JSON}';

    protected $description = 'List the jobs that wait in a queue, and hold, put back, remove or hasten them';

    private ?Found $found = null;

    protected function report(Reports $reports): array
    {
        $this->refuseEmpty(...Sought::FIELDS);
        [$this->found, $name] = [null, $this->argument('queue')];
        if (is_string($name) && trim($name) === '') {
            throw new Unavailable('invalid', 'The queue is empty. Give its name, or leave it out.');
        }
        [$sought, $move] = [Sought::typed($this->typed(...)), $this->move()];
        if ($move !== null && !$sought->isNarrowed() && $this->option('all') !== true) {
            throw new Unavailable(
                'invalid',
                'Say which jobs, with --class, --tag, --job or --batch, or take them all with --all.',
            );
        }
        $this->laravel->make(Deadline::class)->allow(INF);
        [$queues, $gaps] = $this->laravel->make(Scope::class)->of($reports, is_string($name) ? $name : null);

        return $move === null
            ? $this->list($reports, $queues, $gaps, $sought)
            : $this->carryOut($reports, $move, $queues, $gaps, $sought);
    }

    protected function exitCode(array $report): int
    {
        $isShort = $this->found === null
            ? $report['complete'] === false
            : $this->found->gaps !== [] && $this->found->searched === [] && $this->found->jobs === [];

        return $isShort ? self::FAILURE : self::SUCCESS;
    }

    protected function show(array $report): void
    {
        if ($this->found === null) {
            $this->say((string) $report['message']);

            return;
        }
        array_map($this->showWaiting(...), $this->found->jobs);
        $this->say($this->found->jobs === [] ? WaitingWords::none($this->found) : null);
        $this->say(
            $this->found->hasMore
                ? 'For more, add --page=' . ((int) $this->typed('page') + 1) . '. An action takes all that match.'
                : null,
        );
        $this->warnOf($this->found->hint, ...$this->found->gaps);
    }

    /** @throws Unavailable */
    private function move(): ?Move
    {
        $moves = array_values(array_filter(
            Move::cases(),
            fn(Move $move): bool => $this->option(strtr($move->value, '_', '-')) === true,
        ));

        return match (true) {
            count($moves) > 1 => throw new Unavailable(
                'invalid',
                'Give only one of --hold, --put-back, --run-now and --remove.',
            ),
            $moves !== [] && $this->input->hasParameterOption(['--limit', '--page']) => throw new Unavailable(
                'invalid',
                '--limit and --page are for the list. An action takes all that match.',
            ),
            default => $moves[0] ?? null,
        };
    }

    /**
     * @param list<QueueFact> $queues
     * @param list<string> $gaps
     * @return array<string, mixed>
     * @throws Unavailable
     */
    private function list(Reports $reports, array $queues, array $gaps, Sought $sought): array
    {
        [$limit, $typed] = [TypedQuery::limit($this->typed('limit')) ?? 50, trim($this->typed('page') ?? '1')];
        $page = filter_var($typed, FILTER_VALIDATE_INT, ['options' => [
            'min_range' => 1,
            'max_range' => 1_000_000,
        ]]) ?: throw Times::refusal('The page', $typed, 'a number from 1');
        $search = $this->laravel->make(WaitingJobs::class);
        $search->afterEach = $this->searchProgress();
        $this->found = $search->find($reports, $queues, $sought, $limit, ($page - 1) * $limit);
        value($search->afterEach, 0);
        array_push($this->found->gaps, ...$gaps);

        return self::plain($this->found);
    }

    /**
     * @param list<QueueFact> $queues
     * @param list<string> $gaps
     * @return array<string, mixed>
     * @throws Unavailable
     */
    private function carryOut(Reports $reports, Move $move, array $queues, array $gaps, Sought $sought): array
    {
        $chooser = $this->laravel->make(Chooser::class);
        $chooser->afterEach = $this->searchProgress();
        $choice = $chooser->choose($reports, $move, $queues, $gaps, $sought);
        value($chooser->afterEach, 0);
        $entry = $this->act($reports, $this->laravel->make(Sweep::class)->plan(
            $choice->order,
            $choice->sieve,
            $choice->preview,
        ));
        $isDryRun = $this->option('dry-run') === true;

        return self::plain([
            ...$choice->json(),
            'done' => $entry->done,
            'gone' => $entry->gone,
            'left' => $entry->left->named,
            'complete' => $entry->isComplete(),
            'dry_run' => $isDryRun,
            'action_id' => $entry->id,
            'message' => $isDryRun || $choice->order->count === 0
                ? 'Nothing was changed.'
                : implode(' ', array_filter([$entry->message, ...$entry->notes(), $entry->fault])),
        ]);
    }
}

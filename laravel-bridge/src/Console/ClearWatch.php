<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Closure;
use Illuminate\Console\Events\CommandFinished;
use Illuminate\Console\Events\CommandStarting;
use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Native\FaultLog;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\SearchedQueue;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Names;
use QueenMonitor\Servers\Target;
use QueenMonitor\Sources\Locks\LockFacts;
use QueenMonitor\Sources\Locks\LockInspection;
use QueenMonitor\Sources\Locks\Locks;
use QueenMonitor\Sources\Locks\QueueSearch;
use QueenMonitor\Sources\Locks\SearchBudget;
use QueenMonitor\Sources\Queues\QueueIdentity;
use Symfony\Component\Console\Input\InputInterface;
use Throwable;

/**
 * Sees which unique jobs `queue:clear` removes. It releases none of their locks, and afterwards nothing names them.
 */
final class ClearWatch
{
    public const COMMANDS = ['queue:clear', 'horizon:clear'];

    private const SEARCH_SECONDS = 5.0;

    /** A clear counts as at once if the command ends this soon after the search began. */
    private const AT_ONCE_SECONDS = 2.0;

    /** The clearing command's input, until that command resolves the queue manager. */
    private ?InputInterface $input = null;

    /** @var ?Closure(): void Notes what was seen, once the queues have been cleared. */
    private ?Closure $note = null;

    public function __construct(
        private readonly Application $app,
        Dispatcher $events,
    ) {
        // The command asks for the queue after its question has been answered, and just before it clears.
        $app->beforeResolving('queue', $this->look(...));
        $events->listen(CommandFinished::class, $this->finished(...));
    }

    public function starting(CommandStarting $event): void
    {
        [$this->input, $this->note] = [$event->input, null];
    }

    private function look(): void
    {
        [$input, $this->input] = [$this->input, null];
        if ($input === null) {
            return;
        }
        $this->quietly(function () use ($input): void {
            $look = $this->app->make(Locks::class)->list(new SearchBudget(self::SEARCH_SECONDS));
            $this->note = $look->hasUnique() ? $this->search($look, $this->targets($input)) : null;
        });
    }

    /**
     * @param list<Target> $targets
     * @return Closure(): void
     * @throws Unavailable
     */
    private function search(LockInspection $look, array $targets): Closure
    {
        [$reports, $queues] = [$this->app->make(Reports::class), $this->app->make(QueueSearch::class)];
        $names = $reports->lockSearch($look->locks())->jobNames;
        $search = static fn(): array => $queues->search(
            $reports,
            $names,
            $targets,
            new SearchBudget(self::SEARCH_SECONDS),
        );
        $atOnce = new Budget(self::AT_ONCE_SECONDS);
        $before = $search();

        return function () use ($look, $before, $atOnce, $search): void {
            $when = $atOnce->isSpent() ? 'later' : 'at_once';
            // Versions of the command differ in which queues their arguments mean.
            $seen = array_map(
                static fn(SearchedQueue $old, SearchedQueue $new): SearchedQueue => array_intersect(
                    self::jobIds($old),
                    self::jobIds($new),
                ) === []
                        ? new SearchedQueue(
                            $old->connection,
                            $old->queue,
                            $old->retryAfter,
                            $old->claims,
                            $old->unreadBecause,
                            $when,
                        )
                        : $new,
                $before,
                $search(),
            );
            $this->app->make(Reports::class)->ask($look->request($seen, 'Only some were searched.'));
            $this->app->make(LockFacts::class)->forget();
        };
    }

    private function finished(CommandFinished $event): void
    {
        if (in_array($event->command, self::COMMANDS, true)) {
            [$note, $this->note, $this->input] = [$this->note, null, null];
            if ($note !== null && $event->exitCode === 0) {
                $this->quietly($note);
            }
        }
    }

    /** @return array<int, string> */
    private static function jobIds(SearchedQueue $queue): array
    {
        return array_filter(array_column($queue->claims, 'jobId'));
    }

    /** @return list<Target> */
    private function targets(InputInterface $input): array
    {
        [$connections, $identity] = [$this->app->make(Connections::class), $this->app->make(QueueIdentity::class)];
        $connection = Names::listed($input->getArgument('connection'))[0] ?? $connections->default();
        $queues = Names::listed($input->getOption('queue')) ?: $connections->defaultQueues($connection);

        return array_map($identity->actual(...), Target::each($connection, $queues));
    }

    /** A fault of ours must not stop queue:clear. The locks of the cleared jobs then stay "unsure". */
    private function quietly(callable $work): void
    {
        try {
            $work();
        } catch (Unavailable) {
            return;
        } catch (Throwable $fault) {
            $this->app->make(FaultLog::class)->report($fault);
        }
    }
}

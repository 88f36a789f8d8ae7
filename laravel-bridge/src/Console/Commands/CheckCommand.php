<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use Illuminate\Support\Facades\Log;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\Delivery\Deliveries;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Alerts\Kind;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Console\FindingList;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Answers\CheckResult;
use QueenMonitor\Native\Answers\Finding;
use QueenMonitor\Native\Answers\JudgedQueue;
use QueenMonitor\Native\Answers\Judgement;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;

/** Has no `AsCommand` attribute: a lazily loaded command would lose its name to the official client's. */
final class CheckCommand extends Command
{
    private const MAX_QUEUE_ERRORS = 10;

    private const WITHOUT_JUDGE_REPEAT_SECONDS = 6 * 3600;

    protected $description = 'Judge the queues, the workers and the jobs, and send the alerts that are due';

    public function __construct(string $name)
    {
        $this->signature = "{$name} {--test : Send a trial alert by every route, and check nothing} {--json : Print the result as JSON}";
        parent::__construct();
    }

    public function handle(
        Judge $judge,
        Routes $routes,
        Deliveries $deliveries,
        SharedState $state,
        Reports $reports,
    ): int {
        // Nobody waits for this command, and a slow server must not cost the other queues their check.
        $this->laravel->make(Deadline::class)->allow(INF);
        $judgement = null;
        try {
            $result = $this->option('test') ? null : $judge->check($reports, $state);
            [$judgement, $messages] = [$result?->judgement, $result->messages ?? self::trial($routes)];
            $errors = $result === null ? array_values($routes->problems()) : self::errors($result);
        } catch (Unavailable $fault) {
            [$messages, $errors] = [$this->withoutJudge($fault, $routes, $state), [$fault->getMessage()]];
        }

        $sent = [];
        foreach ($deliveries->send($messages, $state) as $outcome) {
            $message = $outcome->message;
            if ($outcome->error === null) {
                $sent[] = ['route' => $message->route, 'title' => $message->title];
            } else {
                $errors[] = "Could not send by {$message->route}: {$message->title}. {$outcome->error}";
            }
        }
        foreach ($errors as $error) {
            // The scheduler discards a command's output.
            rescue(fn() => Log::error(Mask::text("{$this->getName()}: {$error}")), null, false);
        }

        if ($this->option('json')) {
            $report = ['verdict' => $judgement?->verdict, 'findings' => $judgement->findings ?? []];
            Terminal::json($this->output, [...$report, 'sent' => $sent, 'errors' => $errors], flags: 0);
        } else {
            $this->show($judgement, $sent, $errors);
            if ($this->option('test') && $routes->toPeople() === []) {
                $this->warn(
                    'Only the event was raised. Set QUEEN_NOTIFY_MAIL or QUEEN_NOTIFY_SLACK_WEBHOOK to reach a person.',
                );
            }
        }

        return $errors === [] ? self::SUCCESS : self::FAILURE;
    }

    /**
     * @param list<array{route: string, title: string}> $sent
     * @param list<string> $errors
     */
    private function show(?Judgement $judgement, array $sent, array $errors): void
    {
        $incidents = array_filter(
            $judgement->findings ?? [],
            static fn(Finding $found): bool => $found->since !== null && $found->partOf === null,
        );
        foreach ($incidents as $incident) {
            $this->warn(FindingList::title($incident));
            foreach (FindingList::details($incident) as $line) {
                $this->line("  {$line}");
            }
        }
        if ($judgement !== null && $incidents === [] && $errors === []) {
            $count = count($judgement->queues);
            $this->info("Checked {$count} " . Str::plural('queue', $count) . '. Nothing to report.');
            if ($judgement->verdict !== 'healthy') {
                $this->line(Terminal::text(
                    "No alert is due, but the queues are not known to be healthy. {$judgement->reason} See queen:status.",
                ));
            }
        }
        foreach ($sent as ['route' => $route, 'title' => $title]) {
            $this->line(Terminal::text("Sent by {$route}: {$title}"));
        }
        foreach ($errors as $error) {
            $this->error(Terminal::text($error));
        }
    }

    /** @return list<string> */
    private static function errors(CheckResult $result): array
    {
        $errors = [$result->kept->storeError];
        foreach ($result->judgement->findings as $finding) {
            if (
                $finding->measured
                && in_array($finding->kind, ['store', 'stale_figures', 'alert_state', 'configuration'], true)
            ) {
                $errors[] = explode("\n", $finding->message)[0];
            }
        }
        $down = array_filter($result->judgement->queues, static fn(JudgedQueue $queue): bool => $queue->error !== null);
        foreach (array_slice($down, 0, self::MAX_QUEUE_ERRORS) as $queue) {
            $errors[] = "{$queue->connection}:{$queue->queue} could not be measured: {$queue->error}";
        }
        $more = count($down) - self::MAX_QUEUE_ERRORS;
        $errors[] = $more > 0 ? "{$more} more could not be measured." : null;

        return array_values(array_unique(array_filter($errors)));
    }

    /** @return list<AlertMessage> */
    private static function trial(Routes $routes): array
    {
        $host = (string) gethostname();
        $detail = "Someone ran queen:check --test on {$host}. It checked nothing; real alerts will come this way.";

        return self::unrecorded($routes->names(), Kind::Trial, 'Trial alert', $detail, $host);
    }

    /**
     * The judge is in the extension, so its absence is the one alert that is raised here.
     *
     * @return list<AlertMessage>
     */
    private function withoutJudge(Unavailable $fault, Routes $routes, SharedState $state): array
    {
        $isDue =
            $this->laravel->make(Settings::class)->bool('alerts.store')
            && $state->claim('without-judge', self::WITHOUT_JUDGE_REPEAT_SECONDS);
        $host = (string) gethostname();
        $detail = "{$fault->getMessage()}\nUntil that is mended, {$host} checks nothing and raises no other alert.";
        $title = Judge::titleOf($fault);
        $names = $isDue ? $routes->defaultNames() : [];

        return self::unrecorded($names, Kind::Store, $title, $detail, $fault->getMessage());
    }

    /**
     * @param list<string> $routes
     * @return list<AlertMessage>
     */
    private static function unrecorded(
        array $routes,
        Kind $kind,
        string $title,
        string $detail,
        string $argument,
    ): array {
        return array_map(static fn(string $route): AlertMessage => AlertMessage::from([
            'route' => $route,
            'kind' => $kind->value,
            'subject' => (string) gethostname(),
            'title' => $title,
            'detail' => $detail,
            'severity' => $kind === Kind::Trial ? 'notice' : 'critical',
            'link' => ['page' => 'health', 'query' => []],
            'event' => [$argument],
            'incidents' => [],
            'receipt' => ['route' => $route, 'run' => '', 'incidents' => [], 'is_end' => false, 'was_sent' => false],
        ]), $routes);
    }
}

<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Console\Command;
use Illuminate\Support\Facades\Log;
use Illuminate\Support\Str;
use QueenMonitor\Alerts\Events\TrialAlert;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Reports;

/** Has no `AsCommand` attribute: a lazily loaded command would lose its name to the official client's. */
final class CheckWaitsCommand extends Command
{
    protected $signature = 'queen:check-waits {--test : Send a trial alert by every route, and check nothing}';

    protected $description = 'Alert on long waits, failing jobs, missing workers, and queues or a store that cannot be read';

    public function handle(AlertRun $run, Routes $routes, Reports $reports): int
    {
        $deliveries = new Deliveries();
        $errors = $this->option('test')
            ? $this->trial($routes, $deliveries)
            : $this->check($run, $reports, $deliveries);

        foreach ($deliveries->all() as ['title' => $title, 'route' => $route, 'error' => $error]) {
            if ($error === null) {
                $this->line(Terminal::text("Sent by {$route}: {$title}"));
            } else {
                $errors[] = "Could not send by {$route}: {$title}. {$error}";
            }
        }
        foreach ($errors as $error) {
            $this->error(Terminal::text($error));
            // The scheduler discards a command's output.
            rescue(static fn() => Log::error("queen:check-waits: {$error}"), null, false);
        }

        return $errors === [] ? self::SUCCESS : self::FAILURE;
    }

    /** @return list<string> */
    private function check(AlertRun $run, Reports $reports, Deliveries $deliveries): array
    {
        ['checked' => $checked, 'alerts' => $alerts, 'errors' => $errors] = $run->perform($reports, $deliveries);

        foreach ($alerts as $alert) {
            $this->warn(Terminal::text($alert->title));
            foreach (array_filter(explode("\n", $alert->detail)) as $line) {
                $this->line('  ' . Terminal::text($line));
            }
        }
        if ($alerts === [] && $errors === []) {
            $this->info("Checked {$checked} " . Str::plural('queue', $checked) . '. Nothing to report.');
        }

        return $errors;
    }

    /** @return list<string> */
    private function trial(Routes $routes, Deliveries $deliveries): array
    {
        $host = (string) gethostname();
        $detail = "Someone ran queen:check-waits --test on {$host}. Nothing is wrong; real alerts will come this way.";
        foreach ($routes->configured() as $route) {
            $deliveries->send($route, new Alert(Kind::Trial, $host, 'Trial alert', $detail, new TrialAlert($host)));
        }
        if ($routes->toPeople() === []) {
            $this->warn(
                'Only the event was raised. Set QUEEN_NOTIFY_MAIL or QUEEN_NOTIFY_SLACK_WEBHOOK to reach a person.',
            );
        }

        return $routes->problems();
    }
}

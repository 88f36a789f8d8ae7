<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Console\Scheduling\Schedule;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Carbon;
use QueenMonitor\Alerts\Routes\MailRoute;
use QueenMonitor\Alerts\Routes\Route;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Wording\Figures;

/** Whether an incident would reach anyone. */
final readonly class Alerting implements Check
{
    private const SCHEDULE_IT = "Add to routes/console.php: Schedule::command('queen:check')->everyMinute();";
    private const RUN_SCHEDULER = 'See that cron runs php artisan schedule:run every minute.';

    public function __construct(
        private Application $app,
        private Routes $routes,
    ) {}

    public function examine(Evidence $evidence): iterable
    {
        yield from $this->schedule($evidence);
        yield from $this->routes();
    }

    /** @return iterable<Finding> */
    private function schedule(Evidence $evidence): iterable
    {
        $checkedAt = $evidence->judgement()->checkedAt;
        $age = $checkedAt === null ? null : max(0, Carbon::now()->getTimestamp() - $checkedAt);
        $lastRun = $age === null ? 'No run is on record.' : 'It last ran ' . Figures::seconds($age) . ' ago.';
        $isRunning =
            $age !== null && !in_array('check_stopped', array_column($evidence->judgement()->findings, 'kind'), true);
        $isScheduled = $this->isScheduled();

        if ($isScheduled === false) {
            yield new Finding(
                'check_not_scheduled',
                // Its own cron entry or a Kubernetes CronJob may be running it.
                $isRunning ? Level::Advice : Level::Warning,
                'queen:check is not scheduled',
                "Laravel's schedule does not have it, and alerts come only from that command. {$lastRun}",
                self::SCHEDULE_IT,
            );

            return;
        }

        yield $isRunning
            ? new Finding('check_not_running', Level::Ok, 'queen:check is running', $lastRun)
            : new Finding(
                'check_not_running',
                Level::Warning,
                'queen:check is not running, so no alert is sent',
                $lastRun,
                $isScheduled === true ? self::RUN_SCHEDULER : self::RUN_SCHEDULER . ' ' . self::SCHEDULE_IT,
            );
    }

    /** Null in a web request, which does not load the schedule. */
    private function isScheduled(): ?bool
    {
        if (!$this->app->runningInConsole()) {
            return null;
        }

        foreach ($this->app->make(Schedule::class)->events() as $event) {
            $command = (string) $event->command;
            if (
                str_contains($command, 'queen:check')
                && !str_contains($command, '--test')
                && $event->runsInEnvironment((string) config('app.env'))
            ) {
                return true;
            }
        }

        return false;
    }

    /** @return iterable<Finding> */
    private function routes(): iterable
    {
        $cure = 'Correct it, then try: php artisan queen:check --test';
        $routes = $this->routes->toPeople();
        $problems = $this->routes->problems();
        foreach ($problems as $problem) {
            yield new Finding('alert_routes', Level::Error, 'An alert route is set wrongly', $problem, $cure);
        }

        $mailer = (string) config('mail.default');
        $transport = config("mail.mailers.{$mailer}.transport");
        $usesMail = array_filter($routes, static fn(Route $route): bool => $route instanceof MailRoute) !== [];
        if ($usesMail && in_array($transport, ['log', 'array'], true)) {
            yield new Finding(
                'alert_routes',
                Level::Warning,
                'Alert mail is not delivered',
                "The default mailer, {$mailer}, has the {$transport} transport.",
                'Set MAIL_MAILER to a real mailer, then try: php artisan queen:check --test',
            );
        } elseif ($routes === []) {
            yield new Finding(
                'alert_routes',
                Level::Advice,
                'Alerts reach only event listeners',
                'Neither QUEEN_NOTIFY_MAIL nor QUEEN_NOTIFY_SLACK_WEBHOOK is set.',
                'Set one, then try: php artisan queen:check --test',
            );
        } elseif ($problems === []) {
            $names = array_keys($routes);

            yield new Finding('alert_routes', Level::Ok, 'Alerts have a route', 'By ' . implode(' and ', $names) . '.');
        }
    }
}

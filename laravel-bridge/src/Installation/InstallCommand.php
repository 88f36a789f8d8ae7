<?php

declare(strict_types=1);

namespace QueenMonitor\Installation;

use ErrorException;
use Illuminate\Console\Command;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Contracts\Foundation\CachesConfiguration;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Dashboard\Http\Authorize;
use Symfony\Component\Console\Attribute\AsCommand;

/** Publishes the config and shows the two additions that are left to the application. It edits no code. */
#[AsCommand('queen:install')]
final class InstallCommand extends Command
{
    private const CONFIG = 'queen-monitor.php';

    protected $signature = 'queen:install {--force : Replace an existing config/queen-monitor.php}';

    protected $description = 'Publish the config of Queen Monitor, show what to add, and check the installation';

    public function handle(Gate $gate): int
    {
        $published = $this->publishConfig();
        $this->keepDataOutOfGit();
        $this->showGate($gate);
        $this->showSchedule();

        $this->components->info('Checking the installation with queen:doctor.');
        $status = $this->call('queen:doctor');

        return $published ? $status : self::FAILURE;
    }

    private function publishConfig(): bool
    {
        if (is_file($this->laravel->configPath(self::CONFIG)) && $this->option('force') !== true) {
            $this->components->info('Kept your config/queen-monitor.php. Pass --force to replace it.');

            return true;
        }

        try {
            $this->callSilently('vendor:publish', ['--tag' => 'queen-monitor-config', '--force' => true]);
        } catch (ErrorException $error) {
            $this->error('Could not write config/queen-monitor.php: ' . Terminal::text($error->getMessage()));
            $this->line('Run this command as a user who may write there. Until then the defaults and .env apply.');

            return false;
        }

        $this->components->info('Published config/queen-monitor.php.');
        if ($this->laravel instanceof CachesConfiguration && $this->laravel->configurationIsCached()) {
            $this->components->warn('The configuration is cached. Run php artisan config:cache to take the file up.');
        }

        return true;
    }

    /** Not a .gitignore inside the folder: the extension must make that itself, to give it the right group. */
    private function keepDataOutOfGit(): void
    {
        $file = $this->laravel->basePath('.gitignore');
        $rules = is_readable($file) && is_writable($file) ? file_get_contents($file) : false;
        if ($rules === false || str_contains($rules, 'storage/queen-monitor')) {
            return;
        }

        $separator = $rules === '' || str_ends_with($rules, "\n") ? '' : "\n";
        file_put_contents($file, "{$separator}/storage/queen-monitor\n", FILE_APPEND);
        $this->components->info('Added /storage/queen-monitor to .gitignore.');
    }

    private function showGate(Gate $gate): void
    {
        if ($gate->has(Authorize::ABILITY)) {
            $this->components->info('Your Gate viewQueenDashboard decides who may open the dashboard.');

            return;
        }

        $this->showCode('Outside the local environment the dashboard is shut. To open it, add to AppServiceProvider::boot():', <<<'PHP'
            \Illuminate\Support\Facades\Gate::define('viewQueenDashboard', function ($user) {
                return in_array($user->email, ['you@example.com'], true);
            });
            PHP);
    }

    private function showSchedule(): void
    {
        $this->showCode(
            'Alerts come from one scheduled check. Make sure that routes/console.php has:',
            "\\Illuminate\\Support\\Facades\\Schedule::command('queen:check')->everyMinute();",
        );
    }

    private function showCode(string $advice, string $code): void
    {
        $this->line("  {$advice}");
        $this->newLine();
        foreach (explode("\n", $code) as $line) {
            $this->line("      {$line}", 'comment');
        }
        $this->newLine();
    }
}

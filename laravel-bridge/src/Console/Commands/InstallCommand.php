<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use ErrorException;
use Illuminate\Console\Command;
use Illuminate\Contracts\Auth\Access\Gate;
use Illuminate\Contracts\Foundation\CachesConfiguration;
use QueenMonitor\Console\Installation\Binary;
use QueenMonitor\Console\Installation\CannotInstall;
use QueenMonitor\Console\Installation\PhpInstallation;
use QueenMonitor\Console\Installation\Platform;
use QueenMonitor\Console\Installation\ReleaseFolder;
use QueenMonitor\Console\Installation\SeveralHosts;
use QueenMonitor\Console\Terminal;
use QueenMonitor\Native\Extension;
use QueenMonitor\Settings\Access;
use QueenMonitor\Settings\Settings;
use Symfony\Component\Console\Attribute\AsCommand;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Component\Process\Process;

/** Installs the extension, publishes the config and shows the two additions left to the application. It edits no code. */
#[AsCommand('queen:install')]
final class InstallCommand extends Command
{
    private const CONFIG = 'queen-monitor.php';

    private const FROM_SOURCE =
        'To build from source, run "phpize && ./configure && make && sudo make install" in a clone of Queen Monitor. '
            . 'That needs Rust and libclang.';

    protected $signature = 'queen:install
        {--force : Replace an existing config/queen-monitor.php}
        {--from= : The address or folder of a release, to install or replace the extension from}
        {--yes : Install the extension without asking}';

    protected $description = 'Install the extension if it is missing, publish the config, and check the installation';

    public function handle(Gate $gate, Extension $extension): int
    {
        $from = Settings::typed($this->option('from'));
        try {
            $release = match (true) {
                $from !== '' => new ReleaseFolder($from),
                $extension->problem() !== null => ReleaseFolder::ofThePackage(),
                default => null,
            };
            if ($release !== null && !$this->installExtension($release)) {
                return self::FAILURE;
            }
        } catch (CannotInstall $refusal) {
            $this->error(Terminal::text($refusal->getMessage()));
            $this->line('Nothing was changed. ' . self::FROM_SOURCE);

            return self::FAILURE;
        }

        $published = $this->publishConfig();
        $this->keepDataOutOfGit();
        $this->showGate($gate);
        $this->showSchedule();
        $this->laravel->make(SeveralHosts::class)->advise($this);

        $this->components->info('Checking the installation with queen:doctor.');
        $status = $release === null ? $this->call('queen:doctor') : $this->callDoctorInANewProcess();
        if ($release !== null) {
            $this->components->info(
                'Run php artisan queue:restart and reload PHP-FPM, so that they load the extension.',
            );
        } elseif ($extension->problem() !== null) {
            $this->line('To install a prebuilt extension, give the address or folder of a release in --from.');
            $this->line(self::FROM_SOURCE);
        }

        return $published ? $status : self::FAILURE;
    }

    /** @throws CannotInstall */
    private function installExtension(ReleaseFolder $release): bool
    {
        $binary = Binary::fetch($release, Platform::ofThisPhp());
        $php = PhpInstallation::ofThisPhp();
        $this->components->info(Terminal::text("{$binary->name} has the right checksum, and this PHP loads it."));

        $locked = $php->firstLockedPath();
        if ($locked !== null) {
            $this->line(Terminal::text("This user may not write to {$locked}, so nothing was changed."));
            $this->showCode(
                'Run this line, and then this command again:',
                Terminal::text($php->lineForRoot($binary->keep())),
            );
            $this->line(self::FROM_SOURCE);

            return false;
        }

        $this->components->bulletList(array_map(Terminal::text(...), $php->changes()));
        if ($this->option('yes') !== true && !$this->confirm('Make these changes?')) {
            $this->line('Nothing was changed. To install without being asked, pass --yes.');

            return false;
        }
        $php->install($binary->module);
        $this->components->info('Installed the extension.');

        return true;
    }

    /** This process cannot load what has just been installed. */
    private function callDoctorInANewProcess(): int
    {
        $doctor = [PHP_BINARY, 'artisan', 'queen:doctor', $this->output->isDecorated() ? '--ansi' : '--no-ansi'];

        return (new Process($doctor, $this->laravel->basePath(), timeout: null))->run(fn(
            string $_stream,
            string $text,
        ) => $this->output->write($text, options: OutputInterface::OUTPUT_RAW));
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
        if ($gate->has(Access::VIEW_GATE)) {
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

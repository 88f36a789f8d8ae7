<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Native\Answers\DoctorFinding;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Requests\DoctorRequest;
use QueenMonitor\Servers\Store\ExtensionSettings;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Text\Mask;
use Throwable;

/** Has the extension examine the set-up. Only what must be said without the extension is found here. */
final readonly class Doctor
{
    /** Gravest first. */
    public const LEVELS = ['error', 'warning', 'advice', 'ok'];

    /** The first release whose workers raise `JobAttempted`. */
    private const OLDEST_LARAVEL = '11.23.0';

    public function __construct(
        private Application $app,
        private Extension $extension,
    ) {}

    /**
     * Gravest first. It never throws: a check that cannot be made is itself a finding.
     *
     * @return list<DoctorFinding>
     */
    public function findings(): array
    {
        $findings = [$this->extension(), $this->laravel(), ...$this->wrongSettings()];
        try {
            array_push($findings, ...$this->wrongRoutes());
            array_push($findings, ...$this->examined());
        } catch (Throwable $fault) {
            $findings[] = self::unchecked('the rest', Mask::message($fault->getMessage()));
        }
        $rank = static fn(DoctorFinding $finding): int => (int) array_search($finding->level, self::LEVELS, true);
        usort($findings, static fn(DoctorFinding $a, DoctorFinding $b): int => $rank($a) <=> $rank($b));

        return $findings;
    }

    /** @return list<DoctorFinding> */
    private function examined(): array
    {
        if ($this->extension->problem() !== null) {
            return [self::unchecked(
                'the rest',
                'The extension makes all other checks.',
                'Run queen:doctor again once it is loaded.',
            )];
        }
        $facts = $this->app->make(SetupFacts::class);
        $request = new DoctorRequest($facts->gather());
        // `Reports` asks nothing while the store's settings are wrong, and the other checks must still be made.
        $this->app->make(ExtensionSettings::class)->applyInWorker();
        $findings = $request->answer(Extension::send($request))->findings;
        foreach ($facts->faults() as $part => $fault) {
            $findings[] = $fault instanceof Unanswered
                ? self::unchecked($part, $fault->cause, $fault->cure)
                : self::unchecked($part, Mask::message($fault->getMessage()));
        }

        return $findings;
    }

    private static function unchecked(
        string $part,
        string $cause,
        string $cure = 'Remove that cause and run queen:doctor again.',
    ): DoctorFinding {
        return new DoctorFinding('unchecked', 'warning', "Could not finish checking {$part}", $cause, $cure);
    }

    /** @return list<DoctorFinding> */
    private function wrongSettings(): array
    {
        return array_map(
            static fn(string $problem): DoctorFinding => new DoctorFinding(
                'settings',
                'error',
                'A setting cannot be used',
                $problem,
                'Correct it, run config:cache again if you use it, and restart the workers.',
            ),
            $this->app->make(Settings::class)->problems(),
        );
    }

    /** @return list<DoctorFinding> */
    private function wrongRoutes(): array
    {
        return array_map(
            static fn(string $problem): DoctorFinding => new DoctorFinding(
                'alert_routes',
                'error',
                'An alert route is set wrongly',
                $problem,
                'Correct it, then try: php artisan queen:check --test',
            ),
            array_values($this->app->make(Routes::class)->problems()),
        );
    }

    private function extension(): DoctorFinding
    {
        $problem = $this->extension->problem();
        $php = 'PHP ' . PHP_VERSION . ' (' . PHP_SAPI . ')';
        $loaded = "queen_monitor {$this->extension->version()} on {$php}.";

        return $problem === null
            ? new DoctorFinding('extension', 'ok', 'The extension is loaded', $loaded, '')
            : new DoctorFinding(
                'extension',
                'error',
                'The extension is missing or does not match the package',
                "{$problem} This is {$php}, with " . (php_ini_loaded_file() ?: 'no php.ini') . '.',
                'Install the release that matches the package, and load it for the command line and the web server alike.',
            );
    }

    private function laravel(): DoctorFinding
    {
        $version = $this->app->version();

        return preg_match('/^\d+\.\d+\./', $version) === 1 && version_compare($version, self::OLDEST_LARAVEL, '<')
            ? new DoctorFinding(
                'laravel_version',
                'error',
                'Laravel is too old for attempts to be counted',
                "Laravel {$version} does not raise JobAttempted.",
                'Upgrade to Laravel ' . self::OLDEST_LARAVEL . ' or later.',
            )
            : new DoctorFinding('laravel_version', 'ok', 'Laravel is supported', "Laravel {$version}.", '');
    }
}

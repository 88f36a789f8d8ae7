<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Illuminate\Foundation\Console\AboutCommand;
use Illuminate\Support\ServiceProvider;

final class DoctorServiceProvider extends ServiceProvider
{
    public function boot(): void
    {
        if ($this->app->runningInConsole()) {
            $this->commands([DoctorCommand::class]);
            AboutCommand::add('Queen Monitor', static fn(): array => app(AboutSection::class)());
        }
    }
}

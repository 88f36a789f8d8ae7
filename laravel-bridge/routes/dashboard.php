<?php

declare(strict_types=1);

use Illuminate\Support\Facades\Route;
use QueenMonitor\Dashboard\Http\Assets;
use QueenMonitor\Dashboard\Http\AuthorizeChanges;
use QueenMonitor\Dashboard\Pages;

// Class names, tags and job ids go in the query, never the path: web servers rewrite slashes and dots there.
Route::get('/', Pages\Overview::class)->name('overview');
Route::get('alerts', Pages\Alerts::class)->name('alerts');
foreach (['acknowledge', 'close', 'silence', 'unsilence'] as $change) {
    Route::post("alerts/{$change}", [Pages\AlertChanges::class, $change])
        ->middleware(AuthorizeChanges::class)
        ->name("alerts.{$change}");
}
Route::get('jobs', Pages\Jobs::class)->name('jobs');
Route::get('jobs/class', Pages\JobClass::class)->name('class');
Route::get('history', Pages\History::class)->name('history');
Route::get('history/job', Pages\Job::class)->name('history.job');
Route::get('tags', [Pages\Tags::class, 'show'])->name('tags');
Route::post('tags', [Pages\Tags::class, 'add'])->name('tags.add');
Route::post('tags/remove', [Pages\Tags::class, 'remove'])->name('tags.remove');
Route::get('failures', Pages\Failures::class)->name('failures');
Route::get('failures/job', Pages\Job::class)->name('job');
Route::get('workers', Pages\Workers::class)->name('workers');
Route::get('health', Pages\Health::class)->name('health');
Route::get('assets/{name}', Assets::class)->name('asset');

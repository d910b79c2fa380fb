# The engine (ptx, exec, checks, model) needs no CUDA header; the runtime stands in for libcudart over it.

# A multiply and an add must round twice.
set(engine -ffp-contract=off -fvisibility=hidden -fvisibility-inlines-hidden)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  # With all of -O2 the engine runs a twentieth faster, but takes a third longer to compile.
  list(APPEND engine -O1 -ftree-vectorize -fstrict-aliasing -foptimize-sibling-calls -falign-functions
       -fexpensive-optimizations -finline-small-functions -Wno-ignored-optimization-argument)
endif()
gpulab_add_part(sim_exec FOLDERS ptx exec OPTIONS ${engine} USES gpulab_schema Threads::Threads)
gpulab_add_part(sim_checks FOLDERS checks model OPTIONS ${engine} USES gpulab_sim_exec gpulab_sim_cards)

if(BUILD_TESTING)
  foreach(folder testing benchmark end_to_end)
    add_subdirectory(${folder})
  endforeach()
endif()
